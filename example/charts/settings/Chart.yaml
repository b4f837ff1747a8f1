apiVersion: v2
name: settings
description: Settings that all of the shop's services read
version: 1.0.0
appVersion: '2.4.1'
