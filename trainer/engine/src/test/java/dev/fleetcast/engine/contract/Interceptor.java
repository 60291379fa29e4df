package dev.fleetcast.engine.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Lets a test watch or break the calls to a port. */
public final class Interceptor {
  private Interceptor() {}

  /** Calls {@code before} with each method's name and arguments, and then the real port. */
  public static <T> T around(Class<T> port, T real, BiConsumer<String, List<Object>> before) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, args) -> {
              before.accept(method.getName(), args == null ? List.of() : Arrays.asList(args));
              try {
                return method.invoke(real, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
