<?xml version="1.0" encoding="UTF-8"?>
<!-- Checks one table each hour. A KILLED action is the alert. Set status.max-age in the settings file. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="logsieve-status"
    frequency="${coord:hours(1)}" start="${start}" end="${end}" timezone="UTC">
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
          <value>status</value>
        </property>
        <property>
          <name>argument</name>
          <value>${table}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
