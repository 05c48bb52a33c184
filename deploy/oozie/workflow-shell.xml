<?xml version="1.0" encoding="UTF-8"?>
<!--
  logsieve as a shell action over deploy/submit, for clusters whose Oozie has no Spark 3 or 4. Every
  node needs Spark at sparkHome. As in the Spark action, there must be no <prepare>.
-->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="logsieve-${period}">
  <parameters>
    <property>
      <name>command</name>
      <value>run</value>
    </property>
  </parameters>
  <start to="run"/>
  <action name="run">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <exec>bash</exec>
      <argument>submit</argument>
      <argument>--profile</argument>
      <argument>profile.properties</argument>
      <argument>${command}</argument>
      <argument>--config</argument>
      <argument>${config}</argument>
      <argument>${argument}</argument>
      <env-var>SPARK_HOME=${sparkHome}</env-var>
      <env-var>LOGSIEVE_JAR=${home}/logsieve.jar</env-var>
      <!-- Without Kerberos, the job would otherwise run as the NodeManager's user. -->
      <env-var>HADOOP_USER_NAME=${wf:user()}</env-var>
      <file>${home}/deploy/submit#submit</file>
      <file>${home}/deploy/spark/${profile}.properties#profile.properties</file>
    </shell>
    <ok to="done"/>
    <error to="failed"/>
  </action>
  <kill name="failed">
    <message>logsieve failed for ${period}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="done"/>
</workflow-app>
