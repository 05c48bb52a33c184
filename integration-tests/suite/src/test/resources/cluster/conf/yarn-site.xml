<?xml version="1.0"?>
<configuration>
  <property name="yarn.resourcemanager.hostname" value="master"/>
  <property name="yarn.resourcemanager.connect.retry-interval.ms" value="1000"/>
  <property name="yarn.resourcemanager.nodemanagers.heartbeat-interval-ms" value="200"/>
  <property name="yarn.nodemanager.log-dirs" value="/tmp/userlogs"/>
  <property name="yarn.nodemanager.env-whitelist" value="JAVA_HOME,JAVA_TOOL_OPTIONS,PATH"/>
  <property name="yarn.nodemanager.vmem-check-enabled" value="false"/>
  <property name="yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage" value="100"/>
  <!-- A worker has room for one executor and the driver. -->
  <property name="yarn.nodemanager.resource.memory-mb" value="2048"/>
  <property name="yarn.scheduler.minimum-allocation-mb" value="128"/>
  <property name="yarn.scheduler.capacity.root.queues" value="default"/>
  <property name="yarn.scheduler.capacity.root.default.capacity" value="100"/>
  <property name="yarn.scheduler.capacity.node-locality-delay" value="0"/>
  <property name="yarn.scheduler.capacity.maximum-am-resource-percent" value="1.0"/>
  <!-- A lost NodeManager is noticed in seconds. -->
  <property name="yarn.nm.liveness-monitor.expiry-interval-ms" value="20000"/>
</configuration>
