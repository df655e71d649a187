package org.holdout.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Caller;
import org.holdout.protocol.NewAccount;
import org.holdout.protocol.Role;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/**
 * Runs inside Payara. With the wrong connection handling in persistence.xml, its pool hands one
 * connection to two transactions, and nothing shows it but many clients at once.
 */
@ArquillianTest
class TransactionsIT {
  private static final Caller ADMINISTRATOR = new Caller(1, "admin", Role.ADMINISTRATOR);
  private static final int CLIENTS = 64;
  private static final int ROUNDS = 20;

  @Inject Accounts accounts;
  @Inject UserTransaction transaction;
  @Resource ManagedThreadFactory threads;

  @Resource(lookup = Resources.DATA_SOURCE)
  DataSource database;

  @Deployment
  static WebArchive deployment() throws Exception {
    return InContainer.application().addClass(TransactionsIT.class);
  }

  @Test
  void exactlyTheCommittedHalfOfConcurrentTransactionsRemains() throws Exception {
    var clients = new ArrayList<Callable<List<String>>>();
    for (int client = 0; client < CLIENTS; client++) {
      String prefix = "client" + client + "-";
      clients.add(() -> commitEveryOther(prefix));
    }
    var committed = new TreeSet<>(List.of(ADMINISTRATOR.name()));
    try (var pool = Executors.newFixedThreadPool(CLIENTS, threads)) {
      for (Future<List<String>> client : pool.invokeAll(clients)) {
        committed.addAll(client.get());
      }
    }

    assertEquals(1 + CLIENTS * ROUNDS / 2, committed.size());
    assertEquals(
        committed, new TreeSet<>(accounts.all(ADMINISTRATOR).stream().map(Caller::name).toList()));
  }

  private List<String> commitEveryOther(String prefix) throws Exception {
    var committed = new ArrayList<String>();
    for (int round = 0; round < ROUNDS; round++) {
      transaction.begin();
      accounts.add(ADMINISTRATOR, new NewAccount.Request(prefix + round, false));
      // Plain JDBC beside Hibernate, as when a job is scheduled, must join the same transaction.
      try (Connection connection = database.getConnection();
          var query = connection.prepareStatement("select count(*) from account where name = ?")) {
        query.setString(1, prefix + round);
        var count = query.executeQuery();
        count.next();
        assertEquals(1, count.getInt(1));
      }
      if (round % 2 == 0) {
        transaction.commit();
        committed.add(prefix + round);
      } else {
        transaction.rollback();
      }
    }
    return committed;
  }
}
