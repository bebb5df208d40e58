import { compactCount, describeTokens, describeUsd } from '@steward/core';
import type { SpendReport } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { amountOf, describeDay, type Layer, type Unit } from './series.ts';

type Day = SpendReport['days'][number];

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-faint)', fontSize: 12 } };
const TIP = { background: 'var(--color-raised)', border: '1px solid var(--color-line)', borderRadius: 8 };

const heightOf = ({ models }: Day, layer: Layer, unit: Unit): number =>
  models.reduce((sum, model) => sum + (layer.models.includes(model.model) ? amountOf(model, unit) : 0), 0);

export function Chart({ days, layers, unit }: { days: Day[]; layers: Layer[]; unit: Unit }): ReactNode {
  const inTokens = unit === 'tokens';
  return (
    <ResponsiveContainer>
      <BarChart data={days} title={`Spend by day and model, in ${unit}`} margin={{ top: 8, right: 8 }}>
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS} dataKey="day" tickFormatter={describeDay} minTickGap={28} />
        <YAxis
          {...AXIS}
          width={56}
          allowDecimals={false}
          niceTicks="snap125"
          tickFormatter={(amount) => (inTokens ? compactCount(amount) : describeUsd(amount).replace(/\.00$/, ''))}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-hover)' }}
          contentStyle={TIP}
          itemStyle={{ color: 'var(--color-soft)', padding: 0 }}
          labelFormatter={(day) => describeDay(String(day))}
          formatter={(amount) => (inTokens ? describeTokens : describeUsd)(Number(amount))}
        />
        {layers.map((layer) => (
          <Bar
            key={layer.name}
            name={layer.name}
            dataKey={(day: Day) => heightOf(day, layer, unit) || null}
            stackId="day"
            fill={layer.colour}
            maxBarSize={40}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
    </ResponsiveContainer>
  );
}
