<?xml version="1.0" encoding="UTF-8"?>
<!-- One incremental load each hour. It waits for no _SUCCESS, and takes whatever has landed. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="logsieve-hourly"
    frequency="${coord:hours(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- Of two loads side by side, only one could commit. -->
    <concurrency>1</concurrency>
    <!-- One load takes all that is missing, so the hours of an outage are skipped. -->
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
          <name>argument</name>
          <value>--incremental</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
