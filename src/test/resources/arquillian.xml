<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <defaultProtocol type="Servlet 5.0">
    <property name="host">127.0.0.1</property>
  </defaultProtocol>
  <container qualifier="micro" default="true">
    <configuration>
      <property name="microJar">target/bundled/server/payara-micro.jar</property>
      <!-- Only stops the adapter from adding "nocluster", which would override "nohazelcast". -->
      <property name="clusterEnabled">true</property>
      <property name="outputToConsole">false</property>
      <property name="cmdOptions">-Xmx512m -Dorg.glassfish.startupThreadPolicy=USE_NO_THREADS -Djava.io.tmpdir=target -XX:TieredStopAtLevel=1</property>
      <property name="extraMicroOptions">--nohazelcast --disablephonehome --prebootcommandfile target/in-container-preboot.txt --systemproperties target/in-container.properties</property>
    </configuration>
  </container>
</arquillian>
