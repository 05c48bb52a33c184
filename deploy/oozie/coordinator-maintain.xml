<?xml version="1.0" encoding="UTF-8"?>
<!-- Maintains one table each day. What it keeps is set below maintain in the settings file. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="logsieve-maintain"
    frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <concurrency>1</concurrency>
    <execution>LAST_ONLY</execution>
  </controls>
  <action>
    <workflow>
      <app-path>${home}/deploy/oozie/workflow-${action}.xml</app-path>
      <configuration>
        <property>
          <name>period</name>
          <value>${coord:nominalTime()}</value>
        </property>
        <property>
          <name>command</name>
          <value>maintain</value>
        </property>
        <property>
          <name>argument</name>
          <value>${table}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
