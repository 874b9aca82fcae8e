<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.searchsync</groupId>
    <artifactId>searchsync-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>schema</artifactId>
  <description>What a document is: definitions, the table catalog, mappings, the reader and the control schema.</description>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>5.4</version>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
    <dependency>
      <groupId>io.searchsync</groupId>
      <artifactId>ops</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>3.0.9</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Repeats the tests on the other server versions. -->
    <profile>
      <id>versions</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>mysql-5.7</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm} -Dservers.mysql=mysql-5.7</argLine>
                  <reportNameSuffix>mysql-5.7</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <id>mysql-8.0</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm} -Dservers.mysql=mysql-8.0</argLine>
                  <reportNameSuffix>mysql-8.0</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <id>mysql-9.6</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm} -Dservers.mysql=mysql-9.6</argLine>
                  <reportNameSuffix>mysql-9.6</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <id>mariadb-10.11</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm} -Dservers.mysql=mariadb-10.11</argLine>
                  <reportNameSuffix>mariadb-10.11</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
