package dev.steppe.api.platform.web;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** Maps a route that changes something. Nomad takes both PUT and POST for these. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@RequestMapping(method = {RequestMethod.PUT, RequestMethod.POST})
public @interface WriteMapping {
  @AliasFor(annotation = RequestMapping.class, attribute = "path")
  String[] value();
}
