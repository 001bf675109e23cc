<?xml version="1.0" encoding="UTF-8"?>
<!--
  The one list of Java libraries and their checksums. The wheel is built by build_hook.py, which reads
  this file; Maven itself is needed only for the format and API checks, and for IDEs.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>lrml</groupId>
  <artifactId>lrml-bridge</artifactId>
  <version>0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>

    <compiler>org.eclipse.jdt:ecj:3.46.100</compiler>
    <sha256.ecj>74c93172475fee0cd4e6eefb44233516dd40525642da35d009146d97ea598229</sha256.ecj>
    <sha256.weka-dev>e1df7bcdde6acda4a1bf980015470dd1bf49a1b1e0a3eefd1a92e0d4b5669889</sha256.weka-dev>
    <sha256.mulan>7f4ef7d6da82e25837ebc7075c35e7b33e252d6b623a59a8f1ebbde03ff08043</sha256.mulan>
    <sha256.pentaho-package-manager>c46e613a5a50246e3b61c3614df8a129462f039782a1e9882097a0ba3941e4ac</sha256.pentaho-package-manager>
    <sha256.java-cup>9afcfd0996dcc9a933e66749988428ad964d8c1b678107fe688a6fa55325e17e</sha256.java-cup>
    <sha256.meka>96a827f1c00e1fb3e83753371d7aca54d935a90fef7456aad746b723d25e24b0</sha256.meka>
    <sha256.mst>7edb11956204eecd2c319b08ab3f4b8b38eec823316920550d0b8d85b8b4cc77</sha256.mst>
  </properties>

  <!-- Nothing is resolved transitively: Mulan's open version range would pull the newest Weka. -->
  <dependencies>
    <dependency>
      <groupId>nz.ac.waikato.cms.weka</groupId>
      <artifactId>weka-dev</artifactId>
      <version>3.7.10</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>net.sf.meka.thirdparty</groupId>
      <artifactId>mulan</artifactId>
      <version>1.4.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>org.pentaho.pentaho-commons</groupId>
      <artifactId>pentaho-package-manager</artifactId>
      <version>1.0.8</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>net.sf.squirrel-sql.thirdparty-non-maven</groupId>
      <artifactId>java-cup</artifactId>
      <version>0.11a</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>net.sf.meka</groupId>
      <artifactId>meka</artifactId>
      <version>1.9.7</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>net.sf.meka.thirdparty</groupId>
      <artifactId>mst</artifactId>
      <version>4.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.46.1</version>
        <configuration>
          <java><googleJavaFormat><version>1.28.0</version></googleJavaFormat></java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
