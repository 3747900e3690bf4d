- insert:
    - id: chrome-agent
      name: dsh-chrome-agent
