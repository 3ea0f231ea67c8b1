declare module 'virtual:catalog' {
  export const catalog: ReturnType<import('serialab').Lab['catalog']>;
}
