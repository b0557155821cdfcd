-- A large group has its records here and an empty `records`. The value is their length as four
-- little-endian bytes, and then one LZ4 block.
ALTER TABLE record_groups ADD COLUMN compressed BLOB;
