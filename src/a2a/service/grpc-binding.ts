import { Injectable, type OnApplicationBootstrap, Optional } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { SignIn } from '../../auth/sign-in/sign-in.js';
import { RequestObserver } from '../../http/correlation.guard.js';
import { correlate, correlated } from '../../http/correlation.js';
import { toPublicError } from '../../http/public-error.js';
import { isStreaming, V1 } from '../calls/dialect.js';
import { type Call, Negotiator } from '../calls/negotiator.js';
import { GrpcListener } from '../grpc/grpc-listener.js';
import type { GrpcCall } from '../grpc/wire/grpc-call.js';
import type { JsonObject } from '../requests/proto-json.js';
import { A2aService } from './a2a.service.js';

/** A2A over gRPC, apart from its wire format: what the guards and the interceptor do for HTTP. */
@Injectable()
export class GrpcBinding implements OnApplicationBootstrap {
  constructor(
    private readonly a2a: A2aService,
    private readonly callers: SignIn,
    private readonly listener: GrpcListener,
    private readonly negotiator: Negotiator,
    @Optional() private readonly observer?: RequestObserver,
  ) {}

  onApplicationBootstrap(): void {
    this.listener.server?.serve((grpc) => this.answer(grpc));
  }

  /** Every failure becomes the call's status. It is recorded with the one that REST would give. */
  private async answer(grpc: GrpcCall): Promise<void> {
    const { operation, correlation, headers, wire } = grpc;
    const end = this.observer?.begin('POST', wire.getPath(), correlation);
    let caller: Caller | undefined;
    try {
      const peer = wire.getPeer().replace(/:\d+$/, '');
      caller = correlated(await this.callers.callerOfOther(headers, peer), correlation);
      const params = this.decode(grpc, caller);
      const call = this.admit(grpc, caller, params.tenant);
      if (isStreaming(operation)) {
        const stream = await this.a2a.stream(call, operation, params, headers['last-event-id']);
        await grpc.sendStream(call, stream);
      } else {
        const until = grpc.whenCancelled;
        grpc.sendResult(call, await this.a2a.run(call, V1, { operation, params, until }));
      }
      end?.(wire.cancelled && !isStreaming(operation) ? undefined : 200, caller);
    } catch (thrown) {
      const error = toPublicError(thrown, correlate({}, correlation));
      grpc.sendError(error);
      end?.(error.kind.httpStatus, caller);
    } finally {
      grpc.reader.answered = true;
    }
  }

  /** A message that cannot be read names no agent, and counts as a call to the root. */
  private decode(grpc: GrpcCall, caller: Caller): JsonObject {
    try {
      return grpc.decode();
    } catch (error) {
      this.admit(grpc, caller);
      throw error;
    }
  }

  private admit({ headers }: GrpcCall, caller: Caller, tenant?: unknown): Call {
    return this.negotiator.admit(caller, tenant, headers['a2a-version'], headers['a2a-extensions']);
  }
}
