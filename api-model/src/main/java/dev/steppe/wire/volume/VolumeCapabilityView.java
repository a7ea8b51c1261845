package dev.steppe.wire.volume;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** One way in which a volume may be used. */
@Wire
public record VolumeCapabilityView(@Nullable String accessMode, @Nullable String attachmentMode) {}
