apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: quotas.example.com
spec:
  group: example.com
  scope: Cluster
  names: {kind: Quota, plural: quotas}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                gpus: {type: integer, minimum: 0}
