apiVersion: v2
name: service
description: A stateless HTTP service
version: 1.3.0
appVersion: '2.4.1'
