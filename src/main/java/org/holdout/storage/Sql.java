package org.holdout.storage;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Query;
import jakarta.transaction.Transactional;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.query.NativeQuery;

/** Plain SQL, with its values as ?1, ?2 and so on, for tables that need no entity. */
@ApplicationScoped
@Transactional(Transactional.TxType.MANDATORY)
public class Sql {
  @PersistenceContext EntityManager entities;

  /** Each row as a record of its columns, or as its one value. */
  public <T> List<T> list(Class<T> row, String sql, Object... values) {
    NativeQuery<T> query = entities.unwrap(Session.class).createNativeQuery(sql, row);
    bind(query, values);
    return query.list();
  }

  public boolean any(String sql, Object... values) {
    return list(Boolean.class, "select exists (" + sql + ")", values).getFirst();
  }

  /** Returns how many rows it changed. */
  public int update(String sql, Object... values) {
    Query statement = entities.createNativeQuery(sql);
    bind(statement, values);
    return statement.executeUpdate();
  }

  private static void bind(Query query, Object... values) {
    for (int i = 0; i < values.length; i++) {
      query.setParameter(i + 1, values[i]);
    }
  }
}
