package dev.steppe.ui.page;

/** Words that lead somewhere. With an empty {@code href}, the viewer may not go there. */
public record Link(String text, String href) {}
