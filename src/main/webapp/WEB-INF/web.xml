<?xml version="1.0" encoding="UTF-8"?>
<!-- Payara fills in ${...} from the system properties that Server.properties lists. -->
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_1.xsd"
         version="6.1">
  <request-character-encoding>UTF-8</request-character-encoding>
  <response-character-encoding>UTF-8</response-character-encoding>

  <context-param>
    <param-name>jakarta.faces.FACELETS_LIBRARIES</param-name>
    <param-value>/WEB-INF/holdout.taglib.xml</param-value>
  </context-param>
  <context-param>
    <param-name>jakarta.faces.FACELETS_SKIP_COMMENTS</param-name>
    <param-value>true</param-value>
  </context-param>
  <context-param>
    <param-name>jakarta.faces.FACELETS_BUFFER_SIZE</param-name>
    <param-value>65536</param-value>
  </context-param>
  <context-param>
    <!-- holdout.css is the theme. -->
    <param-name>primefaces.THEME</param-name>
    <param-value>none</param-value>
  </context-param>
  <context-param>
    <param-name>primefaces.PRIME_ICONS</param-name>
    <param-value>false</param-value>
  </context-param>
  <context-param>
    <param-name>primefaces.CLIENT_SIDE_LOCALISATION</param-name>
    <param-value>false</param-value>
  </context-param>

  <filter>
    <filter-name>router</filter-name>
    <filter-class>org.holdout.web.Router</filter-class>
  </filter>
  <filter-mapping>
    <filter-name>router</filter-name>
    <url-pattern>/*</url-pattern>
  </filter-mapping>

  <filter>
    <filter-name>kept-boards</filter-name>
    <filter-class>org.holdout.api.KeptBoards</filter-class>
  </filter>
  <filter-mapping>
    <filter-name>kept-boards</filter-name>
    <url-pattern>/api/v1/tasks/*</url-pattern>
  </filter-mapping>

  <servlet>
    <servlet-name>faces</servlet-name>
    <servlet-class>jakarta.faces.webapp.FacesServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>faces</servlet-name>
    <url-pattern>*.xhtml</url-pattern>
  </servlet-mapping>

  <servlet>
    <servlet-name>org.holdout.api.Api</servlet-name>
    <load-on-startup>2</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>org.holdout.api.Api</servlet-name>
    <url-pattern>/api/v1/*</url-pattern>
  </servlet-mapping>

  <session-config>
    <session-timeout>720</session-timeout>
    <cookie-config>
      <!-- Cookies ignore ports, so instances on one host would sign each other's users out. -->
      <name>holdout-${holdout.port}</name>
      <http-only>true</http-only>
      <!-- BrowserRules adds SameSite and Secure. -->
    </cookie-config>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>

  <error-page>
    <location>/WEB-INF/failure.html</location>
  </error-page>
</web-app>
