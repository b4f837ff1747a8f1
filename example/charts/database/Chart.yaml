apiVersion: v2
name: database
description: A single PostgreSQL server
version: 0.8.2
appVersion: '17.2'
