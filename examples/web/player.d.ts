// What Emscripten makes of player.c.
interface Player {
  HEAPF32: Float32Array;
  _player_open(rateHz: number): number;
  _player_step(): number;
  _player_samples(): number;
}

declare function loadPlayer(): Promise<Player>;
