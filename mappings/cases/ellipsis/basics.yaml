- name: the reviews make one prompt for the reviewer that the settings name
  given:
    .hostmap/reviews/api.md: "---\nscope: api\n---\nKeep the schema."
    .hostmap/reviews/general.md: Ask for tests.
    .hostmap/settings/e.yaml: "x-ellipsis: { reviewer: { name: main, codex: { model: big } }, budget: { session: 3 } }"
  expect:
    files:
      .ellipsis/code-review.yaml:
        fields:
          ellipsis: { kind: code_review, name: code-review }
          budget: { session: 3 }
          reviewers:
            - name: main
              codex:
                model: big
                prompt: |-
                  Ask for tests.

                  ## Checks for `api/`

                  These apply only to a pull request that changes a file in that folder.

                  Keep the schema.
  then:
    - given: { .hostmap/settings: null }
      expect:
        files: { .ellipsis/code-review.yaml: null }
        findings: [{ code: unsupported, says: needs an engine }]

- name: scripts and servers go into the environment that the settings name
  given:
    .hostmap/environments/dev.yaml: "{ install: npm ci, setup: [npm run gen, npm run build] }"
    .hostmap/mcps/docs.yaml: "{ url: 'https://example.com', headers: { Key: '${KEY}' } }"
    .hostmap/mcps/local.yaml: "{ command: node, args: [./server.js] }"
    .hostmap/mcps/old.yaml: "{ type: sse, url: 'https://example.com' }"
    .hostmap/settings/e.yaml: |
      x-ellipsis:
        environment: { name: dev, repository: { name: shop, owner: acme }, mcp_servers: [slack], hooks: { build_base: { inputs: [shop/package.json] } } }
  expect:
    files:
      .ellipsis/environments/dev.yaml:
        fields:
          ellipsis: { kind: environment, name: dev }
          repositories: [{ name: shop, owner: acme }]
          hooks:
            build_base: { inputs: [shop/package.json], run: "cd /sandbox/shop\nnpm ci" }
            after_checkout: "cd /sandbox/shop\nnpm run gen\nnpm run build"
          mcp_servers:
            - { name: docs, url: "https://example.com", headers: { Key: "${KEY}" } }
            - { name: local, command: node, args: [./server.js] }
            - slack
    findings: [{ code: unsupported, field: type }, { code: caveat, field: command }]

- name: a repository's name that a shell would act on is not written
  given:
    .hostmap/environments/dev.yaml: "install: npm ci"
    .hostmap/settings/e.yaml: "x-ellipsis: { environment: { name: dev, repository: { name: 'a; b' } } }"
  expect:
    files: { .ellipsis/environments/dev.yaml: null }
    findings: [{ code: unsupported, says: a name and a repository }, { code: lossy-field, field: install }]

- name: each reviewer comes back as a review, and the file's other keys stay
  given:
    .ellipsis/code-review.yaml: &file |
      ellipsis: { kind: code_review, name: ours }
      pull_requests: { draft: false }
      reviewers:
        - { name: tests, budget: { session: 1 }, claude_code: { model: big, prompt: Ask for tests. } }
        - { name: style, codex: { model: small, prompt: Mind the style. } }
  run: import ellipsis
  expect:
    files:
      .hostmap/reviews/tests.md: { fields: { name: tests, x-ellipsis: { budget: { session: 1 }, claude_code: { model: big } } }, body: Ask for tests. }
      .hostmap/reviews/style.md: { body: Mind the style. }
  then:
    - expect: { files: { .ellipsis/code-review.yaml: *file } }
