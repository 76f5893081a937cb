name: Web service outage
about: >-
  Diagnose a failing online shop from its symptoms, choose the next check, and weigh repairs.
  Costs are minutes of an engineer's time. All numbers are illustrative.
nodes:
  # What happened lately
  RecentDeploy:
    about: A release went out in the last day.
    cost: 1
    table: 0.3
  ConfigChanged:
    about: Someone changed a setting in the last day.
    cost: 3
    table: 0.15
  Campaign:
    about: Marketing is running a promotion.
    cost: 5
    table: 0.08

  # Faults. None can be seen directly.
  BadRelease:
    about: The running release has a bug that breaks requests.
    observable: false
    parents: [RecentDeploy]
    table:
      yes: 0.06
      no: 0.003
  MemoryLeak:
    about: Workers grow until they are killed.
    observable: false
    parents: [RecentDeploy]
    table:
      yes: 0.03
      no: 0.008
  SlowQuery:
    about: A frequent query has lost its index.
    observable: false
    parents: [RecentDeploy]
    table:
      yes: 0.04
      no: 0.01
  BadConfig:
    about: A wrong setting has reached production.
    observable: false
    parents: [ConfigChanged]
    table:
      yes: 0.07
      no: 0.001
  TrafficSpike:
    about: Far more requests arrive than the service was sized for.
    observable: false
    parents: [Campaign]
    table:
      yes: 0.25
      no: 0.01
  CacheDown:
    about: The cache, which also holds the sessions, does not answer.
    observable: false
    noisy_or: {leak: 0.012, causes: {BadConfig: 0.15}}
  DiskFull:
    about: The database's disk has no room left.
    observable: false
    table: 0.008
  CertExpired:
    about: The TLS certificate has run out.
    observable: false
    table: 0.002
  DnsBroken:
    about: The site's name does not resolve.
    observable: false
    noisy_or: {leak: 0.001, causes: {BadConfig: 0.08}}
  PacketLoss:
    about: The network inside the data centre drops packets.
    observable: false
    table: 0.007
  PaymentsDown:
    about: The outside payment provider is failing.
    observable: false
    table: 0.01

  # What the faults do inside the system
  DatabaseLoad:
    about: How hard the database is working.
    observable: false
    states: [saturated, busy, normal]
    noisy_max:
      leak: [0.002, 0.04, 0.958]
      causes:
        SlowQuery: [0.55, 0.4, 0.05]
        CacheDown: [0.5, 0.42, 0.08]
        TrafficSpike: [0.25, 0.55, 0.2]
  WritesFail:
    about: The database refuses writes.
    observable: false
    noisy_or: {leak: 0.001, causes: {DiskFull: 0.95, BadConfig: 0.1}}
  PoolExhausted:
    about: Workers wait for a free database connection.
    observable: false
    noisy_or:
      leak: 0.002
      causes: {DatabaseLoad=saturated: 0.8, DatabaseLoad=busy: 0.1, PacketLoss: 0.3, BadConfig: 0.2}
  WorkersCrash:
    about: Worker processes die and restart.
    observable: false
    noisy_or: {leak: 0.002, causes: {MemoryLeak: 0.75, BadRelease: 0.35, BadConfig: 0.25}}
  WorkersBusy:
    about: Every worker is occupied, and requests queue.
    observable: false
    noisy_or: {leak: 0.004, causes: {TrafficSpike: 0.7, PoolExhausted: 0.7, WorkersCrash: 0.45}}
  Unreachable:
    about: Browsers cannot connect at all.
    observable: false
    noisy_or: {leak: 0.0005, causes: {CertExpired: 0.99, DnsBroken: 0.9, PacketLoss: 0.1}}

  # Symptoms: on the dashboard, or soon seen
  ErrorRate:
    about: The share of requests that end in a server error.
    cost: 1
    states: [high, raised, normal]
    noisy_max:
      leak: [0.002, 0.02, 0.978]
      causes:
        BadRelease: [0.55, 0.35, 0.1]
        WorkersCrash: [0.35, 0.5, 0.15]
        PoolExhausted: [0.4, 0.4, 0.2]
        WritesFail: [0.5, 0.45, 0.05]
        PaymentsDown: [0.03, 0.5, 0.47]
  Latency:
    about: How long pages take.
    cost: 1
    states: [timeouts, slow, normal]
    noisy_max:
      leak: [0.001, 0.03, 0.969]
      causes:
        WorkersBusy: [0.45, 0.5, 0.05]
        DatabaseLoad=saturated: [0.25, 0.7, 0.05]
        DatabaseLoad=busy: [0.01, 0.4, 0.59]
        PacketLoss: [0.2, 0.65, 0.15]
  UptimeAlert:
    about: The outside monitor has paged.
    cost: 1
    noisy_or: {leak: 0.005, causes: {Unreachable: 0.98, Latency=timeouts: 0.7, ErrorRate=high: 0.6}}
  CheckoutFails:
    about: A test purchase does not go through.
    cost: 3
    noisy_or:
      leak: 0.004
      causes: {PaymentsDown: 0.92, WritesFail: 0.97, Unreachable: 0.98, BadRelease: 0.35, PoolExhausted: 0.4}
  LoginFails:
    about: Signing in fails, or does not last.
    cost: 2
    noisy_or:
      leak: 0.004
      causes: {CacheDown: 0.7, Unreachable: 0.98, BadRelease: 0.2, PoolExhausted: 0.25}
  EmailsLate:
    about: Order confirmations are stuck in the job queue.
    cost: 4
    noisy_or: {leak: 0.02, causes: {WritesFail: 0.8, WorkersCrash: 0.4, DatabaseLoad=saturated: 0.6}}
  Complaints:
    about: Customers are writing to support.
    cost: 2
    noisy_or:
      leak: 0.03
      causes: {CheckoutFails: 0.75, LoginFails: 0.6, Latency=timeouts: 0.6, Latency=slow: 0.15}

  # Checks: each takes some minutes
  RequestRate:
    about: Requests a second, against the same hour last week.
    cost: 2
    states: [high, usual, low]
    parents: [TrafficSpike, Unreachable]
    table:
      yes, yes: [0.05, 0.15, 0.8]
      yes, no: [0.94, 0.055, 0.005]
      no, yes: [0.002, 0.048, 0.95]
      no, no: [0.03, 0.94, 0.03]
  NewStackTraces:
    about: The error tracker shows exceptions not seen before.
    cost: 4
    noisy_or: {leak: 0.05, causes: {BadRelease: 0.88, BadConfig: 0.5, WritesFail: 0.6, CacheDown: 0.35}}
  OldBuildWorks:
    about: One host, put back on the last release, serves better than the rest.
    cost: 20
    noisy_or: {leak: 0.02, causes: {BadRelease: 0.96, MemoryLeak: 0.7, SlowQuery: 0.15}}
  Restarts:
    about: The orchestrator counts worker restarts.
    cost: 2
    noisy_or: {leak: 0.03, causes: {WorkersCrash: 0.95}}
  MemoryClimbs:
    about: The memory graph rises steadily, and drops at each restart.
    cost: 3
    noisy_or: {leak: 0.04, causes: {MemoryLeak: 0.88, TrafficSpike: 0.25}}
  HeapDumpGrows:
    about: Two heap dumps show one kind of object piling up.
    cost: 30
    noisy_or: {leak: 0.005, causes: {MemoryLeak: 0.97}}
  DatabaseCpu:
    about: The database host's processor graph.
    cost: 2
    states: [pegged, high, normal]
    parents: [DatabaseLoad]
    table:
      saturated: [0.82, 0.15, 0.03]
      busy: [0.08, 0.77, 0.15]
      normal: [0.005, 0.045, 0.95]
  SlowLogFills:
    about: The slow-query log is growing fast.
    cost: 5
    noisy_or: {leak: 0.03, causes: {SlowQuery: 0.92, DatabaseLoad=saturated: 0.4}}
  PlanScansTable:
    about: EXPLAIN on the commonest queries shows a full scan.
    cost: 15
    noisy_or: {leak: 0.02, causes: {SlowQuery: 0.95}}
  PoolTimeouts:
    about: The logs say that no connection was free.
    cost: 4
    noisy_or: {leak: 0.01, causes: {PoolExhausted: 0.93}}
  CacheMisses:
    about: The cache's hit rate has fallen.
    cost: 3
    noisy_or: {leak: 0.02, causes: {CacheDown: 0.96, RecentDeploy: 0.08, TrafficSpike: 0.2}}
  CachePingFails:
    about: The cache does not answer a ping from a worker.
    cost: 6
    noisy_or: {leak: 0.002, causes: {CacheDown: 0.93, PacketLoss: 0.25}}
  DiskAlert:
    about: The database's disk is over 95% full.
    cost: 2
    noisy_or: {leak: 0.02, causes: {DiskFull: 0.97}}
  TlsWarning:
    about: curl rejects the certificate.
    cost: 2
    noisy_or: {leak: 0.001, causes: {CertExpired: 0.99}}
  LookupFails:
    about: dig finds no address for the site.
    cost: 2
    noisy_or: {leak: 0.002, causes: {DnsBroken: 0.9, PacketLoss: 0.05}}
  PingsDrop:
    about: Pings between hosts go missing.
    cost: 5
    noisy_or: {leak: 0.01, causes: {PacketLoss: 0.9}}
  ProviderStatus:
    about: The payment provider's status page admits to trouble.
    cost: 2
    noisy_or: {leak: 0.01, causes: {PaymentsDown: 0.65}}
  ConfigDiffOdd:
    about: Reading the latest settings turns up a suspect line.
    cost: 12
    noisy_or: {leak: 0.01, causes: {BadConfig: 0.8, ConfigChanged: 0.1}}

  # Repairs. Ask P(StillFailing=yes | do(Repair)) to weigh them all.
  Repair:
    about: What is done about it. Set it with do.
    observable: false
    states: [nothing, roll_back, add_index, restart_cache, add_workers]
    table: [1, 0, 0, 0, 0]
  CodeFaultLeft:
    about: After the repair, faulty code is still running.
    observable: false
    parents: [Repair, BadRelease, MemoryLeak]
    table:
      nothing, no, no: 0
      roll_back, yes, yes: 0.35
      roll_back, yes, no: 0.05
      roll_back, no, yes: 0.3
      roll_back, no, no: 0
      add_index, no, no: 0
      restart_cache, no, no: 0
      add_workers, no, yes: 0.7
      add_workers, no, no: 0
    otherwise: 1
  DataFaultLeft:
    about: After the repair, the query is still slow or the cache still down.
    observable: false
    parents: [Repair, SlowQuery, CacheDown]
    table:
      nothing, no, no: 0
      roll_back, yes, no: 0.75
      roll_back, no, no: 0
      add_index, yes, no: 0.08
      add_index, no, no: 0
      restart_cache, no, yes: 0.15
      restart_cache, no, no: 0
      add_workers, no, no: 0
    otherwise: 1
  OverloadLeft:
    about: After the repair, there is still more traffic than capacity.
    observable: false
    parents: [Repair, TrafficSpike]
    table:
      nothing, yes: 0.8
      roll_back, yes: 0.8
      add_index, yes: 0.75
      restart_cache, yes: 0.85
      add_workers, yes: 0.15
    otherwise: 0
  StillFailing:
    about: Half an hour after the repair, customers are still affected.
    observable: false
    noisy_or:
      leak: 0.005
      causes:
        CodeFaultLeft: 0.92
        DataFaultLeft: 0.92
        OverloadLeft: 0.9
        BadConfig: 0.85
        WritesFail: 0.98
        Unreachable: 0.98
        PacketLoss: 0.6
        PaymentsDown: 0.6

targets: [BadRelease, MemoryLeak, SlowQuery, CacheDown, TrafficSpike]

scenarios:
  paged: {UptimeAlert: yes, ErrorRate: high, Latency: timeouts}
  after-deploy: {RecentDeploy: yes, ErrorRate: high, Latency: slow, Restarts: yes, DatabaseCpu: normal}
  sale-day: [Campaign=yes, Latency=timeouts, DatabaseCpu!=normal, "likelihood(Complaints=0.9:0.2)"]
  odd-reading: {Latency: timeouts, PoolTimeouts: yes, SlowLogFills: yes, EmailsLate: yes, DatabaseCpu: normal}
  rolled-back:
    - RecentDeploy=yes
    - ErrorRate=high
    - Latency=slow
    - Restarts=yes
    - DatabaseCpu=normal
    - do(Repair=roll_back)
