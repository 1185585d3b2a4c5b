package dev.idgen.spring.actuate;

import dev.idgen.Fleet;
import dev.idgen.spring.internal.IdParser;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Lists the fleet's leases and decodes an id. The method names are the names of the JMX operations. */
@Endpoint(id = "idgen")
class IdGenEndpoint {
    private final GeneratorRegistry generators;

    IdGenEndpoint(GeneratorRegistry generators) {
        this.generators = generators;
    }

    /** Describes this node even if the lease store is unreachable, because operators need it most during an outage. */
    @ReadOperation
    public Map<String, Object> fleet() {
        GeneratorMonitor monitor = generators.getPrimaryMonitor();
        if (monitor == null) {
            return OperationResponseBody.of(Map.of("problem", GeneratorRegistry.NO_GENERATOR_MESSAGE));
        }
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("node", Details.describeGenerator(monitor, monitor.getStatus()));
        body.put("layout", monitor.getLayout().toString());
        switch (monitor.getFleetReader().readForEndpoint()) {
            case FleetReader.Failure(String problem) -> body.put("problem", problem);
            case FleetReader.Success(Fleet fleet) -> {
                body.put("poolSize", fleet.poolSize());
                body.put("freeWorkers", fleet.freeWorkers());
                body.put(
                        "leases",
                        fleet.members().stream()
                                .map(member -> Details.describeFleetMember(member, monitor.getLayout()))
                                .toList());
            }
        }
        return OperationResponseBody.of(body);
    }

    @ReadOperation
    public Map<String, Object> decode(@Selector String id) {
        try {
            return OperationResponseBody.of(describeId(IdParser.parseId(id)));
        } catch (IllegalArgumentException e) {
            String message = String.valueOf(e.getMessage());
            throw new InvalidEndpointRequestException(message, message, e);
        }
    }

    private Map<String, Object> describeId(long id) {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("id", Long.toString(id));
        GeneratorMonitor monitor = generators.getPrimaryMonitor();
        if (monitor == null) {
            body.put("problem", GeneratorRegistry.NO_GENERATOR_MESSAGE);
        } else {
            body.putAll(Details.describeIdFields(id, monitor.getLayout()));
        }
        return body;
    }
}
