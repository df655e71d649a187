package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;

/** The OpenAPI document, to browse and try out. The browser fetches it. */
@RequestScoped
@At(path = "/api", view = "api")
public class ApiPage implements Page {}
