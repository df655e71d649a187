package org.holdout.web;

import jakarta.faces.application.ViewHandler;
import jakarta.faces.application.ViewHandlerWrapper;
import jakarta.faces.context.FacesContext;

/** Makes a form post back to the address in the browser, not to the view behind it. */
public class CleanAddresses extends ViewHandlerWrapper {
  public CleanAddresses(ViewHandler wrapped) {
    super(wrapped);
  }

  @Override
  public String getActionURL(FacesContext context, String viewId) {
    return context
        .getApplication()
        .evaluateExpressionGet(context, "#{visit.address}", String.class);
  }
}
