<?xml version="1.0" encoding="UTF-8"?>
<facelet-taglib xmlns="https://jakarta.ee/xml/ns/jakartaee"
                xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-facelettaglibrary_4_1.xsd"
                version="4.1">
  <namespace>holdout</namespace>
  <tag><tag-name>field</tag-name><source>tags/field.xhtml</source></tag>
  <tag><tag-name>password</tag-name><source>tags/password.xhtml</source></tag>
  <tag><tag-name>upload</tag-name><source>tags/upload.xhtml</source></tag>
  <tag><tag-name>switcher</tag-name><source>tags/switcher.xhtml</source></tag>
  <tag><tag-name>receipt</tag-name><source>tags/receipt.xhtml</source></tag>
  <tag><tag-name>model</tag-name><source>tags/model.xhtml</source></tag>
  <tag><tag-name>input</tag-name><source>tags/input.xhtml</source></tag>
  <tag><tag-name>tick</tag-name><source>tags/tick.xhtml</source></tag>
  <tag><tag-name>sending</tag-name><source>tags/sending.xhtml</source></tag>
  <tag><tag-name>phaseFields</tag-name><source>tags/phaseFields.xhtml</source></tag>
  <tag><tag-name>taskFields</tag-name><source>tags/taskFields.xhtml</source></tag>
  <tag><tag-name>noteFields</tag-name><source>tags/noteFields.xhtml</source></tag>
  <tag><tag-name>report</tag-name><source>tags/report.xhtml</source></tag>
  <tag><tag-name>search</tag-name><source>tags/search.xhtml</source></tag>
  <tag><tag-name>scores</tag-name><source>tags/scores.xhtml</source></tag>
  <tag><tag-name>phase</tag-name><source>tags/phase.xhtml</source></tag>
  <tag><tag-name>results</tag-name><source>tags/results.xhtml</source></tag>
  <tag><tag-name>about</tag-name><source>tags/about.xhtml</source></tag>
  <tag><tag-name>credits</tag-name><source>tags/credits.xhtml</source></tag>
  <tag><tag-name>profile</tag-name><source>tags/profile.xhtml</source></tag>
  <tag><tag-name>board</tag-name><source>tags/board.xhtml</source></tag>
  <tag><tag-name>chart</tag-name><source>tags/chart.xhtml</source></tag>
  <tag><tag-name>pager</tag-name><source>tags/pager.xhtml</source></tag>
  <tag><tag-name>analysis</tag-name><source>tags/analysis.xhtml</source></tag>
  <tag><tag-name>messages</tag-name><source>tags/messages.xhtml</source></tag>
  <tag><tag-name>standing</tag-name><source>tags/standing.xhtml</source></tag>
</facelet-taglib>
