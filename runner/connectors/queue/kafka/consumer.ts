import { Consumer, kListApis, type BaseOptions } from '@platformatic/kafka';

export type Group = BaseOptions & { groupId: string };

/** librdkafka's mock cluster garbles later versions, which add nothing that is used here. */
const newestListOffsets = 3;

export class KafkaConsumer extends Consumer {
  override [kListApis](callback: Parameters<Consumer[typeof kListApis]>[0]): void {
    super[kListApis]((error, apis) => {
      const api = apis?.find(({ name }) => name === 'ListOffsets');
      if (api) api.maxVersion = Math.max(api.minVersion, Math.min(api.maxVersion, newestListOffsets));
      callback(error, apis);
    });
  }
}
