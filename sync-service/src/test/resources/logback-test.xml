<!-- For the tests' own clients. The service under test logs to ops/target/service-logs. -->
<configuration>
  <root level="off"/>
</configuration>
