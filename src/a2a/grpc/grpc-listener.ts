import type { OnApplicationShutdown } from '@nestjs/common';
import { importOptional } from '../../config/import-optional.js';
import { SettingsError } from '../../config/settings-error.js';
import type { A2aSettings } from '../../config/settings.js';
import type { GrpcServer } from './wire/grpc-server.js';

const PACKAGES = '@a2a-js/sdk @bufbuild/protobuf @grpc/grpc-js';

/** The gRPC port, when it is on. Only the files in `wire/` import gRPC's packages. */
export class GrpcListener implements OnApplicationShutdown {
  private constructor(
    readonly server?: GrpcServer,
    /** What the card gives clients to dial. */
    readonly address?: string,
  ) {}

  /** Binds before any module starts, so that a port that is taken stops the boot early. */
  static async open(config: A2aSettings): Promise<GrpcListener> {
    const { grpcPort, grpcUrl, publicUrl, versions, agents } = config;
    if (grpcPort === undefined) return new GrpcListener();
    const served = [versions, ...Object.values(agents).map((agent) => agent.versions)].flat();
    if (!served.includes('1.0')) {
      const problem = 'gRPC serves only A2A 1.0. Add 1.0 to the versions, or leave this out';
      throw new SettingsError([{ option: 'grpcPort', problem }]);
    }
    const wire = await importOptional(PACKAGES, () => import('./wire/grpc-server.js'));
    const server = new wire.GrpcServer(config);
    const port = await server.bind(grpcPort);
    return new GrpcListener(server, grpcUrl ?? `${new URL(publicUrl).hostname}:${port}`);
  }

  /** The engine has ended its streams and waits by now. */
  async onApplicationShutdown(): Promise<void> {
    await this.server?.close();
  }
}
