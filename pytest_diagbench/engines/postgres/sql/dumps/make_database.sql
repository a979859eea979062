SELECT pg_catalog.format('CREATE DATABASE %I', {name})
WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_database WHERE datname = {name})
