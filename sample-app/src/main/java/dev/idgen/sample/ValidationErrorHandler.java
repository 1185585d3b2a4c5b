package dev.idgen.sample;

import java.util.stream.Collectors;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.HandlerMethodValidationException;

/** Adds the invalid field and its constraint to the problem detail. Spring's default response omits both. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
class ValidationErrorHandler {
    @ExceptionHandler
    ProblemDetail handleInvalidBody(MethodArgumentNotValidException e) {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST,
                e.getFieldErrors().stream()
                        .map(error -> error.getField() + ": " + error.getDefaultMessage())
                        .sorted()
                        .collect(Collectors.joining("; ")));
        // The page uses these names to mark the inputs and to show its own messages.
        problem.setProperty(
                "invalidFields",
                e.getFieldErrors().stream()
                        .map(FieldError::getField)
                        .distinct()
                        .sorted()
                        .toList());
        return problem;
    }

    @ExceptionHandler
    ProblemDetail handleInvalidParameters(HandlerMethodValidationException e) {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST,
                e.getParameterValidationResults().stream()
                        .map(result -> result.getMethodParameter().getParameterName() + ": "
                                + result.getResolvableErrors().getFirst().getDefaultMessage())
                        .collect(Collectors.joining("; ")));
    }
}
