import { Get, Header, type OnModuleDestroy, Res } from '@nestjs/common';
import type { Response } from 'express';
import { ErrandController, Public } from '../auth/route.decorators.js';
import { Database } from '../database/database.js';

interface Health {
  status: 'ok' | 'stopping' | 'database unavailable';
}

/** Probes for an orchestrator or a load balancer. */
@ErrandController('health')
@Public()
export class HealthController implements OnModuleDestroy {
  private stopping = false;

  constructor(private readonly database: Database) {}

  @Get('live')
  @Header('Cache-Control', 'no-store')
  live(): Health {
    return { status: 'ok' };
  }

  @Get('ready')
  @Header('Cache-Control', 'no-store')
  async ready(@Res({ passthrough: true }) response: Response): Promise<Health> {
    if (!this.stopping && (await this.database.health.canWrite())) {
      return { status: 'ok' };
    }
    response.status(503);
    return { status: this.stopping ? 'stopping' : 'database unavailable' };
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }
}
