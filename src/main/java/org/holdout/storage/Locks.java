package org.holdout.storage;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;

/** Makes transactions take turns at a check followed by a write, on whichever node they run. */
@ApplicationScoped
public class Locks {
  @PersistenceContext EntityManager entities;

  /** Waits for the lock with this name, and holds it until the transaction ends. */
  @Transactional(Transactional.TxType.MANDATORY)
  public void take(String name) {
    entities
        .createNativeQuery("select 1 from pg_advisory_xact_lock(hashtextextended(lower(?1), 0))")
        .setParameter(1, name)
        .getSingleResult();
  }

  /** The same, but beside others who share it. */
  @Transactional(Transactional.TxType.MANDATORY)
  public void share(String name) {
    entities
        .createNativeQuery(
            "select 1 from pg_advisory_xact_lock_shared(hashtextextended(lower(?1), 0))")
        .setParameter(1, name)
        .getSingleResult();
  }
}
