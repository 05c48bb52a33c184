<?xml version="1.0"?>
<configuration>
  <property name="fs.defaultFS" value="hdfs://master:8020"/>
  <!-- A host that does not answer is given up in seconds. -->
  <property name="ipc.client.connect.timeout" value="2000"/>
  <property name="ipc.client.connect.max.retries.on.timeouts" value="2"/>
</configuration>
