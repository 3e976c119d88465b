$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [output]
properties:
  prunelab: { type: string, default: prunelab }
  output: { type: string }
  dataset: { type: string }
  generate: { type: string }
  generate_shards: { type: integer, minimum: 1, maximum: 1000, default: 1 }
  run: { type: string, default: "" }
  run_shards: { type: integer, minimum: 1, maximum: 1000, default: 1 }
  tables: { type: array, items: { enum: [qtm, htm] }, default: [] }
  memory: { type: string, default: 64M }
  threads: { type: integer, minimum: 1, default: 1 }
