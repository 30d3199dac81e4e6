// The library as one bridge process has it.
import { Changes } from '../../lib/changes/index.ts'
import { Hosts } from '../../lib/system/hosts.ts'
import { Locks } from '../../lib/system/locks.ts'

export function openChanges(stateDirectory: string, env: NodeJS.ProcessEnv): Changes {
  const hosts = new Hosts(stateDirectory)
  return new Changes({ stateDirectory, hosts, locks: new Locks(stateDirectory, hosts), env })
}
