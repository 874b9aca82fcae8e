apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [statefulset.yml, service.yml]
images:
  - {name: searchsync, newName: registry.example.com/searchsync, newTag: 0.1.0}
# Generated names carry a hash, so a changed file rolls the pods.
configMapGenerator:
  - name: searchsync-config
    files: [searchsync.yml]
  - name: searchsync-indices
    files: [indices/goods.yml]
