package org.holdout.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Caller;
import org.holdout.accounts.Credentials;
import org.holdout.accounts.PasswordLinks;
import org.holdout.accounts.Registration;
import org.holdout.catalog.Catalog;
import org.holdout.protocol.AccountView;
import org.holdout.protocol.Benchmark;
import org.holdout.protocol.ImportReport;
import org.holdout.protocol.NewAccount;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.WorkerView;
import org.holdout.runs.Workers;
import org.holdout.storage.Forms;
import org.holdout.storage.ReceivedForm;

/** The catalog, the accounts and the workers' tokens. */
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class AdministrationRoutes {
  @Inject Bearer bearer;
  @Inject HttpServletRequest request;
  @Inject Forms forms;
  @Inject Catalog catalog;
  @Inject Accounts accounts;
  @Inject Credentials credentials;
  @Inject PasswordLinks links;
  @Inject Registration registration;
  @Inject Workers workers;

  @GET
  @Path("catalog")
  @Described(value = "The benchmarks that can be hosted", open = true)
  public Benchmark.Listing catalog() {
    return new Benchmark.Listing(catalog.all());
  }

  @GET
  @Path("catalog/{name}")
  @Described(value = "One of them, with its files and published results", open = true)
  public Benchmark benchmark(@PathParam("name") String name) {
    return catalog.get(name);
  }

  @POST
  @Path("catalog/{name}")
  @Described(
      value = "Hosts a benchmark from its files",
      form = "file",
      gives = ImportReport.class,
      status = 201)
  public Response host(@PathParam("name") String name) throws IOException {
    Caller caller = bearer.signedIn();
    try (ReceivedForm form = forms.receive(request)) {
      return TaskRoutes.created(catalog.add(caller, name, form.files()));
    }
  }

  @POST
  @Path("accounts")
  @Described(
      value = "Adds an account, with a token and a password link",
      takes = NewAccount.Request.class,
      gives = NewAccount.class,
      status = 201)
  public Response addAccount(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    NewAccount.Request wanted = JsonBodies.read(body, NewAccount.Request.class, JsonBodies.SMALL);
    if (wanted.name() == null) {
      throw Refusal.invalid("The body must give the account's 'name'.");
    }
    return Response.status(Response.Status.CREATED).entity(accounts.add(caller, wanted)).build();
  }

  @POST
  @Path("accounts/{name}/password-link")
  @Described("A one-time link for choosing a password")
  public AccountView.Link issuePasswordLink(@PathParam("name") String name) {
    return links.issue(bearer.signedIn(), idOf(name));
  }

  @POST
  @Path("accounts/{name}/delete")
  @Described(
      value = "Deletes an account. Your own takes its password.",
      takes = AccountView.Request.class)
  public void deleteAccount(@PathParam("name") String name, InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    String password = JsonBodies.read(body, AccountView.Request.class, JsonBodies.SMALL).password();
    credentials.delete(caller, idOf(name), Objects.toString(password, ""));
  }

  @GET
  @Path("account")
  @Described("Your account")
  public AccountView account() {
    Caller caller = bearer.signedIn();
    return accounts.view(caller, caller.id());
  }

  @POST
  @Path("account/email")
  @Described(
      value = "Changes your email address, given your password",
      takes = AccountView.Request.class)
  public AccountView changeAddress(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    var wanted = JsonBodies.read(body, AccountView.Request.class, JsonBodies.SMALL);
    if (wanted.email() == null) {
      throw Refusal.invalid("The body must give the 'email', which is empty to remove it.");
    }
    credentials.changeAddress(caller, Objects.toString(wanted.password(), ""), wanted.email());
    return accounts.view(caller, caller.id());
  }

  @GET
  @Path("registration")
  @Described(value = "Whether anyone can register", open = true)
  public AccountView.Registration registration() {
    return new AccountView.Registration(registration.isOpen());
  }

  @POST
  @Path("registration")
  @Described(value = "Opens or closes registration", takes = AccountView.Registration.class)
  public AccountView.Registration setRegistration(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    Boolean open = JsonBodies.read(body, AccountView.Registration.class, JsonBodies.SMALL).open();
    if (open == null) {
      throw Refusal.invalid("The body must give 'open', as true or false.");
    }
    registration.setOpen(caller, open);
    return registration();
  }

  @GET
  @Path("workers")
  @Described("The workers' tokens, and their state")
  public WorkerView.Listing workers() {
    return new WorkerView.Listing(workers.all(bearer.caller()));
  }

  @POST
  @Path("workers")
  @Described(
      value = "Issues a worker's token",
      takes = WorkerView.Request.class,
      gives = WorkerView.Issued.class,
      status = 201)
  public Response addWorker(InputStream body) throws IOException {
    Caller caller = bearer.signedIn();
    String name = JsonBodies.read(body, WorkerView.Request.class, JsonBodies.SMALL).name();
    return Response.status(Response.Status.CREATED)
        .entity(workers.issue(caller, Objects.toString(name, "")))
        .build();
  }

  @DELETE
  @Path("workers/{id}")
  @Described("Revokes it")
  public void revokeWorker(@PathParam("id") long id) {
    workers.revoke(bearer.caller(), id);
  }

  /** An unknown name is refused by the use case, after it has refused those who may not ask. */
  private long idOf(String name) {
    return accounts.idOf(name).orElse(Caller.VISITOR.id());
  }
}
