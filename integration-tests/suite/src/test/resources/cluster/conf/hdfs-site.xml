<?xml version="1.0"?>
<configuration>
  <property name="dfs.replication" value="2"/>
  <property name="dfs.namenode.fs-limits.min-block-size" value="0"/>
  <property name="dfs.client.block.write.locateFollowingBlock.initial.delay.ms" value="5"/>
  <property name="dfs.client.block.write.locateFollowingBlock.retries" value="12"/>
  <!-- A lost DataNode is noticed in seconds. -->
  <property name="dfs.heartbeat.interval" value="1s"/>
  <property name="dfs.namenode.heartbeat.recheck-interval" value="3000"/>
  <property name="dfs.client.socket-timeout" value="10000"/>
</configuration>
