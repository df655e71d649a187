<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2">
  <persistence-unit name="holdout" transaction-type="JTA">
    <provider>org.hibernate.jpa.HibernatePersistenceProvider</provider>
    <jta-data-source>java:app/jdbc/holdout</jta-data-source>
    <class>org.holdout.accounts.Account</class>
    <class>org.holdout.accounts.ApiToken</class>
    <class>org.holdout.tasks.Task</class>
    <class>org.holdout.tasks.Track</class>
    <class>org.holdout.tasks.Phase</class>
    <class>org.holdout.tasks.Baseline</class>
    <class>org.holdout.tasks.DatasetVersion</class>
    <class>org.holdout.tasks.Split</class>
    <class>org.holdout.tasks.SplitProfile</class>
    <class>org.holdout.tasks.Gold</class>
    <class>org.holdout.tasks.GoldFix</class>
    <class>org.holdout.tasks.Team</class>
    <class>org.holdout.tasks.TeamMember</class>
    <class>org.holdout.submissions.Submission</class>
    <class>org.holdout.submissions.Predictions</class>
    <class>org.holdout.submissions.Evaluation</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <properties>
      <property name="hibernate.hbm2ddl.auto" value="validate"/>
      <property name="hibernate.physical_naming_strategy" value="org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl"/>
      <property name="hibernate.default_batch_fetch_size" value="100"/>
      <property name="hibernate.jdbc.batch_size" value="500"/>
      <!-- Any other mode corrupts or deadlocks Payara's pool, and only under concurrency. TransactionsIT guards it. -->
      <property name="hibernate.connection.handling_mode" value="DELAYED_ACQUISITION_AND_RELEASE_AFTER_STATEMENT"/>
      <!-- Without it the deployment fails, misleadingly, with "Unable to determine Dialect". -->
      <property name="hibernate.transaction.jta.platform" value="org.hibernate.engine.transaction.jta.platform.internal.GlassFishJtaPlatform"/>
      <!-- The enhancer ends in a ClassCircularityError under Payara's class loader. -->
      <property name="hibernate.enhancer.enableDirtyTracking" value="false"/>
      <property name="hibernate.enhancer.enableLazyInitialization" value="false"/>
      <property name="hibernate.enhancer.enableAssociationManagement" value="false"/>
    </properties>
  </persistence-unit>
</persistence>
