<?xml version="1.0" encoding="UTF-8"?>
<!--
  logsieve as a Spark action, on the Spark of Oozie's sharelib. There is no <prepare>: deleting the
  output first would lose the last good result, and logsieve replaces its own output anyway.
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
    <spark xmlns="uri:oozie:spark-action:1.0">
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <master>yarn</master>
      <mode>cluster</mode>
      <name>logsieve ${period}</name>
      <class>dev.logsieve.cli.Main</class>
      <jar>${home}/logsieve.jar</jar>
      <spark-opts>--conf spark.yarn.maxAppAttempts=1 ${sparkOptions} --conf spark.yarn.submit.waitAppCompletion=true</spark-opts>
      <arg>${command}</arg>
      <arg>--config</arg>
      <arg>${config}</arg>
      <arg>${argument}</arg>
    </spark>
    <ok to="done"/>
    <error to="failed"/>
  </action>
  <kill name="failed">
    <message>logsieve failed for ${period}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="done"/>
</workflow-app>
