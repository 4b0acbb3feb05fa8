apiVersion: v2
name: playbus
description: Playbus's seven services, on a PostgreSQL and a NATS that you run.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
