<?xml version="1.0" encoding="UTF-8"?>
<!-- One workflow for each day, once that day's _SUCCESS exists. An earlier start backfills. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="logsieve-daily"
    frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <!-- A day waits 60 days for its logs. Oozie cuts any longer time to that, and -1 too. -->
    <timeout>86400</timeout>
    <!-- Each day has outputs of its own, so days may run side by side. -->
    <concurrency>${concurrency}</concurrency>
    <!-- By default, 12 days with no logs would keep every later day from being created. -->
    <throttle>400</throttle>
  </controls>
  <datasets>
    <dataset name="logs" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
      <uri-template>${logs}/dt=${YEAR}-${MONTH}-${DAY}</uri-template>
      <done-flag>_SUCCESS</done-flag>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="input" dataset="logs">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>
  <action>
    <workflow>
      <app-path>${home}/deploy/oozie/workflow-${action}.xml</app-path>
      <configuration>
        <property>
          <name>period</name>
          <value>${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
        </property>
        <property>
          <name>argument</name>
          <value>--date=${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
