package dev.steppe.api.platform.auth;

import dev.steppe.core.acl.Capability;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says who may call a route. With access control on, a route under {@code /v1} that has none is
 * denied to everyone. Give either {@link #value} or {@link #with}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Allow {
  /** For a route that belongs to no namespace. */
  Who value() default Who.NOBODY;

  /** Any one of these capabilities will do. */
  Capability[] with() default {};

  /** The namespace in which the capability is needed. */
  In in() default In.QUERY;
}
