package io.searchsync.admin;

import io.searchsync.base.Cure;
import io.searchsync.base.HoldsCures;
import java.util.List;
import org.springframework.http.ProblemDetail;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Words cures as the console's buttons and tabs, in the answers to its own calls. */
final class ConsoleWording extends ValueSerializerModifier {
  private static final String HEADER = "Searchsync-Wording";

  @Override
  public List<BeanPropertyWriter> changeProperties(
      SerializationConfig config,
      BeanDescription.Supplier bean,
      List<BeanPropertyWriter> properties) {
    for (BeanPropertyWriter property : properties) {
      if (property.getAnnotation(HoldsCures.class) != null
          || (bean.getBeanClass() == ProblemDetail.class && property.getName().equals("detail"))) {
        property.assignSerializer(new Messages());
      }
    }
    return properties;
  }

  private static final class Messages extends ValueSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
      if (value instanceof List<?> messages) {
        out.writeStartArray();
        messages.forEach(message -> serialize(message, out, context));
        out.writeEndArray();
      } else {
        boolean console =
            RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes call
                && "console".equals(call.getRequest().getHeader(HEADER));
        out.writeString(
            console ? Cure.reword(value.toString(), Cure.Wording.CONSOLE) : value.toString());
      }
    }
  }
}
