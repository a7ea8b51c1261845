package dev.steppe.cli.client.api;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.module.SimpleModule;

/**
 * Has Jackson call constructors by plain reflection. For its method handles the JVM would generate
 * a dozen classes for each shape of record, which a command then uses once.
 */
final class PlainConstructors extends SimpleModule {
  @Override
  public void setupModule(SetupContext context) {
    context.addValueInstantiators(
        new ValueInstantiators.Base() {
          @Override
          public ValueInstantiator modifyValueInstantiator(
              DeserializationConfig config,
              BeanDescription.Supplier bean,
              ValueInstantiator usual) {
            return usual instanceof StdValueInstantiator standard
                    && standard.canCreateFromObjectWith()
                    && standard.getWithArgsCreator().getMember()
                        instanceof Constructor<?> constructor
                ? new Reflective(standard, constructor)
                : usual;
          }
        });
  }

  private static final class Reflective extends StdValueInstantiator {
    private final Constructor<?> constructor;

    Reflective(StdValueInstantiator standard, Constructor<?> constructor) {
      super(standard);
      this.constructor = constructor;
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
      try {
        return constructor.newInstance(arguments);
      } catch (ReflectiveOperationException | IllegalArgumentException e) {
        throw rewrapCtorProblem(context, e);
      }
    }
  }
}
