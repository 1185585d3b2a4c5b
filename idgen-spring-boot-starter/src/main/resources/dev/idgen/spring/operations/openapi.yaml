openapi: 3.1.0
info:
  title: idgen
  version: "1"
  description: >-
    Unique, increasing 64-bit ids. Timestamps are Unix milliseconds. JavaScript rounds numbers above 2^53, so
    JavaScript clients must read id_str and ids_str. If the application's generator is not a Snowflake generator, its
    ids contain no timestamp, worker or sequence, and those fields are null. The application's security rules apply.
  license:
    name: Apache-2.0
    identifier: Apache-2.0
paths:
  /api/v1/id/generate:
    get:
      operationId: generateId
      summary: Issue one id
      responses:
        "200":
          description: A new id
          headers:
            Cache-Control: { $ref: "#/components/headers/NoStore" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GeneratedId" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /api/v1/id/generate/batch:
    post:
      operationId: generateBatch
      summary: Issue several ids
      requestBody:
        required: true
        description: At most 1,024 bytes
        content:
          application/json:
            schema: { $ref: "#/components/schemas/BatchRequest" }
      responses:
        "200":
          description: New ids in increasing order, not necessarily consecutive
          headers:
            Cache-Control: { $ref: "#/components/headers/NoStore" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Batch" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /api/v1/id/parse/{id}:
    get:
      operationId: parseId
      summary: Split an id into its fields, according to this node's layout
      parameters:
        - name: id
          in: path
          required: true
          description: In decimal, from 0 to 9223372036854775807
          schema: { $ref: "#/components/schemas/IdText" }
      responses:
        "200":
          description: The fields. This does not imply that the id was ever issued.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ParsedId" }
        "400": { $ref: "#/components/responses/BadRequest" }
  /api/v1/id/status:
    get:
      operationId: getStatus
      summary: Describe this node's generator, without acquiring a worker
      responses:
        "200":
          description: The status
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
components:
  headers:
    NoStore:
      description: A cached response would deliver the same id twice
      required: true
      schema: { type: string, const: no-store }
  responses:
    BadRequest:
      description: The detail gives the value and the limit. No id was issued.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    Unavailable:
      description: This node cannot issue ids now
      headers:
        Retry-After:
          description: The number of seconds to wait before retrying
          required: true
          schema: { type: string, pattern: "^[0-9]+$" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
  schemas:
    Id:
      type: integer
      format: int64
      minimum: 0
    IdText:
      type: string
      pattern: "^[0-9]{1,19}$"
      examples: ["53814598558203905"]
    Field:
      description: Null unless the generator is a Snowflake generator
      type: [integer, "null"]
      format: int32
      minimum: 0
    IdTime:
      description: The time in the id. Null unless the generator is a Snowflake generator.
      type: [integer, "null"]
      format: int64
    GeneratedId:
      type: object
      required: [id, id_str, id_hex, timestamp, datacenter_id, machine_id, sequence]
      properties:
        id: { $ref: "#/components/schemas/Id" }
        id_str: { $ref: "#/components/schemas/IdText" }
        id_hex: { type: string, pattern: "^[0-9a-f]{16}$" }
        timestamp: { $ref: "#/components/schemas/IdTime" }
        datacenter_id: { $ref: "#/components/schemas/Field" }
        machine_id: { $ref: "#/components/schemas/Field" }
        sequence: { $ref: "#/components/schemas/Field" }
    BatchRequest:
      type: object
      required: [count]
      properties:
        count: { type: integer, format: int32, minimum: 1, maximum: 100000, examples: [100] }
    Batch:
      type: object
      required: [ids, ids_str, count, generated_at]
      properties:
        ids:
          type: array
          items: { $ref: "#/components/schemas/Id" }
        ids_str:
          type: array
          items: { $ref: "#/components/schemas/IdText" }
        count: { type: integer, format: int32, minimum: 1, maximum: 100000 }
        generated_at: { type: integer, format: int64, description: The node's time when it responded }
    ParsedId:
      type: object
      required: [id, id_str, timestamp_ms, timestamp_iso, datacenter_id, machine_id, sequence]
      properties:
        id: { $ref: "#/components/schemas/Id" }
        id_str: { $ref: "#/components/schemas/IdText" }
        timestamp_ms: { $ref: "#/components/schemas/IdTime" }
        timestamp_iso:
          description: The same time in UTC, always with milliseconds
          type: [string, "null"]
          format: date-time
        datacenter_id: { $ref: "#/components/schemas/Field" }
        machine_id: { $ref: "#/components/schemas/Field" }
        sequence: { $ref: "#/components/schemas/Field" }
    Status:
      type: object
      description: datacenter_id and machine_id are also null while no worker is held.
      required: [datacenter_id, machine_id, ids_generated_total, ids_generated_last_sec, clock_status, uptime_seconds]
      properties:
        datacenter_id: { $ref: "#/components/schemas/Field" }
        machine_id: { $ref: "#/components/schemas/Field" }
        ids_generated_total:
          description: All ids that a Snowflake generator has issued. For another generator, the ids that this API has served.
          type: integer
          format: int64
          minimum: 0
        ids_generated_last_sec: { type: integer, format: int64, minimum: 0 }
        clock_status:
          description: >-
            stepped_back: the clock is still behind an earlier reading. drifting: it is more than 100 ms from the lease
            store's. ahead: timestamps are more than a second ahead of the clock, for example after a failover of the
            store. lagging: the renewal is overdue, so timestamps are behind the clock. unknown: the generator is
            not a Snowflake generator.
          type: string
          enum: [synchronized, stepped_back, drifting, ahead, lagging, unknown]
        uptime_seconds: { type: integer, format: int64, minimum: 0 }
    Problem:
      type: object
      description: A problem detail, as in RFC 9457
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer, format: int32 }
        detail: { type: string }
