package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.holdout.catalog.Catalog;
import org.holdout.protocol.Benchmark;

/** The benchmarks that can be hosted. */
@Named
@RequestScoped
@At(path = "/catalog", view = "catalog")
public class CatalogPage implements Page {
  @Inject Catalog catalog;
  private List<Benchmark> benchmarks = List.of();

  @Override
  public void load() {
    benchmarks = catalog.all();
  }

  public List<Benchmark> getBenchmarks() {
    return benchmarks;
  }
}
