package dev.steppe.api.platform.auth;

/** Where a route's namespace comes from. */
public enum In {
  /** The {@code namespace} parameter, in which {@code *} reads as the default namespace. */
  QUERY,
  /**
   * The {@code namespace} parameter. For {@code *} any namespace will do, and the route filters.
   */
  LISTED,
  /** Any namespace will do. The route checks the one that it finds in the body. */
  BODY,
  /** The allocation whose ID is the path's {@code id}. */
  ALLOCATION,
  /** The evaluation whose ID is the path's {@code id}. */
  EVALUATION,
  /** The deployment whose ID is the path's {@code id}. */
  DEPLOYMENT,
  /** The scaling policy whose ID is the path's {@code id}. */
  SCALING_POLICY,

  /** The proposal whose ID is the path's {@code id}. */
  PROPOSAL
}
